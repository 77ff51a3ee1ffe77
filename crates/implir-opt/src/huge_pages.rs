//! The system allocator, on huge pages.
//!
//! A quarter of a large run otherwise goes to page faults. The allocators that use huge pages by
//! themselves spread their size classes over them, and took twice the memory.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering};

const PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;
/// Heaps grow by this much, so that huge pages fit. Only pages that are touched count.
const HEAP_STEP: usize = 3 * HUGE_PAGE;

/// The huge pages that allocations have reached, in a direct-mapped table.
static REACHED: [AtomicUsize; 512] = [const { AtomicUsize::new(0) }; 512];

pub struct HugePages;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

impl HugePages {
    pub fn prepare() {
        // SAFETY: this only sets a parameter of malloc, under malloc's own lock.
        unsafe { libc::mallopt(libc::M_TOP_PAD, HEAP_STEP as i32) };
    }

    /// Asks for huge pages under a large block, and ahead of a heap that has grown.
    #[inline]
    fn advise(block: *mut u8, size: usize) -> *mut u8 {
        let (start, end) = (block.addr() / PAGE * PAGE, block.addr() + size);
        let reached = &REACHED[end / HUGE_PAGE % REACHED.len()];
        if size >= HUGE_PAGE || reached.load(Ordering::Relaxed) != end / HUGE_PAGE {
            reached.store(end / HUGE_PAGE, Ordering::Relaxed);
            let (start, len) = match size {
                HUGE_PAGE.. => (start, end - start),
                _ => (start / HUGE_PAGE * HUGE_PAGE, HEAP_STEP + HUGE_PAGE),
            };
            // SAFETY: the advice changes no contents, and passes over what is not mapped.
            unsafe { libc::madvise(block.with_addr(start).cast(), len, libc::MADV_HUGEPAGE) };
        }
        block
    }
}

// SAFETY: every call goes to `System` unchanged.
unsafe impl GlobalAlloc for HugePages {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` needs.
        Self::advise(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as for `alloc`.
        unsafe { System.dealloc(block, layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as for `alloc`.
        Self::advise(unsafe { System.realloc(block, layout, size) }, size)
    }
}
