//! Out-of-tree dialects that use only `implir`.

pub mod demo;
pub mod quantum;
pub mod tiles;
