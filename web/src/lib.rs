//! inforce in a browser: the viewer, and the host that reads files through JavaScript.

pub mod js_host;
