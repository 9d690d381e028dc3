//! The iOS back end against stand-ins for its tools, alone and under the engine.

mod agent;
mod apps;
mod contract;
mod devices;
mod failures;
mod geometry;
mod input;
mod mac;
mod permissions;
mod recordings;
mod routes;
mod trees;
mod typing;
mod viewers;
