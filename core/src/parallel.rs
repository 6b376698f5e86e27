//! Spreads independent work over the cores, where there are threads.

/// `items` mapped in order. Fewer than `worthwhile` items are not worth a thread.
pub fn map<T: Sync, R: Send>(items: &[T], worthwhile: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    #[cfg(feature = "threads")]
    if items.len() >= worthwhile {
        use rayon::prelude::*;
        return items.par_iter().map(&work).collect();
    }
    let _ = worthwhile;
    items.iter().map(work).collect()
}
