//! Small blocks from mimalloc, and large ones from the system, on huge pages if they are very large.
//!
//! With the system's allocator alone, a quarter of a large run goes to page faults and to locks.
//! With mimalloc alone, growing arenas leave their old copies behind, which doubles the memory.

use std::alloc::{GlobalAlloc, Layout, System};

use mimalloc::MiMalloc;

const SMALL: usize = 8 << 10;
const PAGE: usize = 4 << 10;
/// A virtual machine can take 7 ms to find one huge page. A smaller block does better on small
/// pages, which other processes have just given back.
const VERY_LARGE: usize = 32 << 20;

struct BySize;

#[global_allocator]
static ALLOCATOR: BySize = BySize;

/// Makes each allocator give back at once what is freed, or the other could not use it.
pub fn prepare() {
    const PURGE_DELAY: libmimalloc_sys::mi_option_t = 15;
    // SAFETY: these only set parameters, and no other thread has started.
    unsafe {
        libmimalloc_sys::mi_option_set(PURGE_DELAY, 0);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 256 << 10);
    }
}

fn on_huge_pages(block: *mut u8, size: usize) -> *mut u8 {
    if size >= VERY_LARGE && !block.is_null() {
        let start = block.map_addr(|address| address / PAGE * PAGE);
        // SAFETY: the pages hold the block, and the advice changes no contents.
        unsafe {
            libc::madvise(
                start.cast(),
                size + block.addr() % PAGE,
                libc::MADV_HUGEPAGE,
            )
        };
    }
    block
}

// SAFETY: a block's size says which allocator owns it, and callers give that size back.
unsafe impl GlobalAlloc for BySize {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that either allocator needs.
        unsafe {
            match layout.size() {
                ..=SMALL => MiMalloc.alloc(layout),
                size => on_huge_pages(System.alloc(layout), size),
            }
        }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as for `alloc`.
        unsafe {
            match layout.size() {
                ..=SMALL => MiMalloc.alloc_zeroed(layout),
                _ => System.alloc_zeroed(layout),
            }
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as for `alloc`.
        unsafe {
            match layout.size() {
                ..=SMALL => MiMalloc.dealloc(block, layout),
                _ => System.dealloc(block, layout),
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as for `alloc`. Both blocks hold the bytes that are copied.
        unsafe {
            if layout.size().min(size) > SMALL {
                return on_huge_pages(System.realloc(block, layout, size), size);
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, layout.size().min(size));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}
