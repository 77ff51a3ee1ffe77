//! The implir driver, as a library and as an mlir-opt work-alike.
