//! Has glibc's allocator give freed memory back to the system, so that the bot fits a small host.
//!
//! Left to itself, it keeps a heap for each thread, and holds on to old canvases in all of them. That
//! suits a batch on the command line, which is quicker so. Other systems' allocators are left alone.

use std::pin::pin;
use std::time::Duration;

const RETURN_EVERY: Duration = Duration::from_millis(100);

/// Makes every large block a mapping of its own, which goes back as soon as it is freed, and has all
/// threads share two heaps for the rest.
pub fn return_large_blocks_at_once() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (option, value) in [(libc::M_MMAP_THRESHOLD, 128 << 10), (libc::M_ARENA_MAX, 2)] {
        // SAFETY: This only stores a number, under the allocator's own lock.
        unsafe { libc::mallopt(option, value) };
    }
}

/// Awaits some `work`, and gives back unused pages while it runs and when it ends. A dungeon of 600
/// rooms is made of small blocks, and work on one leaves tens of megabytes of those behind.
pub async fn returning_unused_pages<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        let finished = tokio::time::timeout(RETURN_EVERY, &mut work).await;
        return_unused_pages();
        if let Ok(result) = finished {
            return result;
        }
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
