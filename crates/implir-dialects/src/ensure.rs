//! A verifier's most common step.

/// Returns an error at `op` unless `holds`. The message is formatted only then.
macro_rules! ensure {
    ($op:expr, $holds:expr, $($message:tt)+) => {
        if !$holds {
            return Err($op.error(format_args!($($message)+)));
        }
    };
}
