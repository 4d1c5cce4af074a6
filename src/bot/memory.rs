//! Has glibc's allocator give freed memory back to the system, so that the bot fits a small host.
//!
//! Left to itself, it keeps a heap for each thread, and holds on to old canvases in all of them. That
//! suits a batch on the command line, which is quicker so. Other systems' allocators are left alone.

use std::time::Duration;

use tokio_util::task::TaskTracker;

const RETURN_EVERY: Duration = Duration::from_millis(50);

/// Makes every large block a mapping of its own, which goes back as soon as it is freed, and has all
/// threads share one heap for the rest, or one for every two cores. Each heap grows to its own peak.
pub fn return_large_blocks_at_once() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        const LARGE_BLOCK_BYTES: i32 = 128 << 10;

        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let heaps = cores.div_ceil(2) as i32;
        // SAFETY: Each call only stores a number, under the allocator's own lock.
        unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, LARGE_BLOCK_BYTES);
            libc::mallopt(libc::M_ARENA_MAX, heaps);
        }
    }
}

/// Gives back unused pages many times a second, whenever interactions are `under_way`. A dungeon of 600
/// rooms is made of small blocks, and work on one leaves tens of megabytes of those. It never returns.
pub async fn keep_returning_unused_pages(under_way: &TaskTracker) {
    let mut was_busy = false;
    loop {
        tokio::time::sleep(RETURN_EVERY).await;
        let is_busy = !under_way.is_empty();
        if is_busy || was_busy {
            return_unused_pages();
        }
        was_busy = is_busy;
    }
}

/// Gives back the unused pages in the middle of the heaps, which takes about 2 ms.
fn return_unused_pages() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: This takes no pointer, and any thread may call it at any time.
    unsafe {
        libc::malloc_trim(0);
    }
}
