fn main() {
    plotline::web::files_worker::start();
}
