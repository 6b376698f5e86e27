//! Spreads independent work over the cores, where there are threads.

/// `items` mapped in order. Fewer than `worthwhile` items are not worth a thread.
pub fn map<T: Sync, R: Send>(items: &[T], worthwhile: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    map_owned(items.iter().collect(), worthwhile, work)
}

pub fn map_owned<T: Send, R: Send>(items: Vec<T>, worthwhile: usize, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    #[cfg(feature = "threads")]
    if items.len() >= worthwhile {
        use rayon::prelude::*;
        return items.into_par_iter().map(&work).collect();
    }
    let _ = worthwhile;
    items.into_iter().map(work).collect()
}
