//! TableGen import and reference docs for implir.
