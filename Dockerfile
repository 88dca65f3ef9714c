FROM python:3.11-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/foldwise \
    && /opt/foldwise/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.11-slim-bookworm
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 libseccomp2 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --create-home foldwise \
    && install --directory --owner foldwise --mode 700 /data
COPY --from=build /opt/foldwise /opt/foldwise
ENV PATH=/opt/foldwise/bin:$PATH FOLDWISE_DATA=/data
USER foldwise
WORKDIR /home/foldwise
VOLUME /data
EXPOSE 8000
CMD ["foldwise", "serve", "--host", "0.0.0.0"]
