# Its context is a folder that holds the package and nothing else:
#   docker build --file packaging/Dockerfile --tag tarn build/package
FROM debian:bookworm-slim AS unpacked
ADD tarn-*.tar.gz /unpacked/
RUN mv /unpacked/tarn-* /opt/tarn

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 8181 --create-home --home-dir /var/lib/tarn tarn
COPY --from=unpacked /opt/tarn /opt/tarn
ENV PATH=/opt/tarn/bin:$PATH TARN_DATA=/var/lib/tarn TARN_LISTEN=0.0.0.0:8181
USER tarn
WORKDIR /var/lib/tarn
VOLUME /var/lib/tarn
EXPOSE 8181
ENTRYPOINT ["tarn"]
CMD ["serve", "--tls"]
