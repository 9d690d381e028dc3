//! H.264 framing. Pictures are regrouped and relabelled here, never decoded.

mod assembler;
mod chunking;
mod nal;
mod parameters;

pub use assembler::{Assembler, assemble, assemble_piped};
pub(crate) use nal::{length_prefixed, start_coded};
pub use parameters::picture_size;
pub(crate) use parameters::{configuration, parameter_sets};
