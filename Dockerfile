# The dedicated server, with no window. See docs/hosting.md.
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --no-default-features

FROM debian:bookworm-slim
COPY --from=build /source/target/release/hitstop /usr/local/bin/hitstop
USER 65532:65532
ENV HITSTOP_LISTEN=0.0.0.0 HITSTOP_LOG_FORMAT=json
EXPOSE 7777/tcp 7777/udp
ENTRYPOINT ["hitstop"]
CMD ["serve"]
