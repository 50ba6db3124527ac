//! Java and Python as students write them.
