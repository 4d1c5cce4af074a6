//! Has glibc's allocator give freed memory back to the system, so that the bot fits a small host.
//!
//! Left to itself, it keeps a heap for each thread, and holds on to old canvases in all of them. That
//! suits a batch on the command line, which is quicker so. Other systems' allocators are left alone.

/// Makes every large block a mapping of its own, which goes back as soon as it is freed, and has all
/// threads share two heaps for the rest.
pub fn return_large_blocks_at_once() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (option, value) in [(libc::M_MMAP_THRESHOLD, 128 << 10), (libc::M_ARENA_MAX, 2)] {
        // SAFETY: This only stores a number, under the allocator's own lock.
        unsafe { libc::mallopt(option, value) };
    }
}

/// Gives back the unused pages in the middle of the heaps. A dungeon of 600 rooms is made of small
/// blocks, and leaves megabytes of those behind.
pub fn return_unused_pages() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: This takes no pointer, and any thread may call it at any time.
    unsafe {
        libc::malloc_trim(0);
    }
}
