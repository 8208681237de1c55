//! The page. Its components only show things: the logic is in the library, where it is tested natively.

mod about;
mod browser;
mod classroom;
mod files;
mod highlighted;
mod model;
mod phrases;
mod read;
mod shell;
mod verdict;

pub fn start() {
    console_error_panic_hook::set_once();
    leptos::mount::mount_to_body(shell::Shell);
}
