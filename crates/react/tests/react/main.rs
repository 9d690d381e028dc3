mod stacks;
mod workspace;
