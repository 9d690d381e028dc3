mod describe_ui;
mod geometry;
mod recordings;
mod refs;
mod screens;
mod snapshots;
mod targets;
