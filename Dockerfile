FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY Cargo.toml Cargo.lock build.rs ./
COPY assets assets
COPY benches benches
COPY migrations migrations
COPY src src
COPY tests/bot/main.rs tests/bot/
RUN cargo build --release --locked

# SQLite, the fonts and the TLS roots are all inside the binary.
FROM debian:bookworm-slim
RUN useradd --system --uid 10001 lairwright && install --directory --owner lairwright /data
COPY --from=build /source/target/release/lairwright /usr/local/bin/
COPY LICENSE NOTICE.md /usr/share/doc/lairwright/
USER 10001
WORKDIR /data
ENV DATABASE_PATH=/data/lairwright.db
VOLUME /data
ENTRYPOINT ["lairwright"]
