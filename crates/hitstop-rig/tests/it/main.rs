mod answers;
mod broken;
mod builder;
mod files;
mod lookup;
mod mutation;
mod sampling;
mod surface;
