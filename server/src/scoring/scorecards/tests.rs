//! Each signal, with the cases where it must not fire.
