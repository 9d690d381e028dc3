mod stacks;
mod syntax;
mod workspace;
