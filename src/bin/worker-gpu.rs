//! Trunk names its outputs after the binary, so each build of the worker has its own.

fn main() {
    plotline::web::worker::start();
}
