//! The browser side: the page, and the workers that run the model and read files. `www/js` joins them.

#[cfg(feature = "files-worker")]
pub mod files_worker;
#[cfg(feature = "page")]
pub mod page;
#[cfg(feature = "worker")]
pub mod worker;
