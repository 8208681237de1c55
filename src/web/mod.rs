//! The browser side: the page, and the worker in which the model runs. `www/js` joins the two.

#[cfg(feature = "page")]
pub mod page;
#[cfg(feature = "worker")]
pub mod worker;
