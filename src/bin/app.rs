fn main() {
    plotline::web::page::start();
}
