//! Finds a pretrained encoder's files: in a folder, or by name on Hugging Face.

use std::io;
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use ureq::config::ConfigBuilder;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

use super::{Cache, TrainError};
use crate::whole_file;

const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

/// Returns the folder that holds the encoder, downloading into `cache` what is not there yet.
pub fn locate(encoder: &str, cache: &Cache) -> Result<PathBuf, TrainError> {
    if Path::new(encoder).is_dir() {
        return Ok(encoder.into());
    }
    let is_part = |part: &str| part.starts_with(char::is_alphanumeric);
    if encoder.split('/').count() > 2 || !encoder.split('/').all(is_part) {
        return Err(TrainError::invalid(Path::new(encoder))("no such folder"));
    }
    let folder = cache.encoder(encoder);
    for file in FILES.into_iter().filter(|file| !folder.join(file).exists()) {
        let url = format!("https://huggingface.co/{encoder}/resolve/main/{file}");
        download(&url, &folder.join(file)).map_err(|cause| TrainError::Download { url, cause })?;
    }
    Ok(folder)
}

/// An HTTP client that trusts the system's certificates.
pub fn client() -> ConfigBuilder<AgentScope> {
    ureq::Agent::config_builder().tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
}

fn download(url: &str, path: &Path) -> Result<(), ureq::Error> {
    eprintln!("Downloading {url}");
    let body = client().build().new_agent().get(url).call()?.into_body();
    let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}, {eta} left").expect("a valid template");
    let bar = ProgressBar::new(body.content_length().unwrap_or(0)).with_style(style);
    Ok(whole_file::replace(path, |file| io::copy(&mut bar.wrap_read(body.into_reader()), file).map(drop))?)
}
