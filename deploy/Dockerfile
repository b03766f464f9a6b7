# From the repository's root: docker build -f deploy/Dockerfile -t hubbub .
FROM python:3.13-slim AS build
RUN python -m venv /opt/hubbub
COPY requirements.txt /source/
RUN /opt/hubbub/bin/pip install --no-cache-dir --no-deps -r /source/requirements.txt
COPY . /source
RUN /opt/hubbub/bin/pip install --no-cache-dir --no-deps /source

FROM python:3.13-slim
COPY --from=build /opt/hubbub /opt/hubbub
RUN useradd --system --create-home hubbub && install -d -o hubbub -m 700 /data /data/files
ENV PATH=/opt/hubbub/bin:$PATH HUBBUB_DATA_DIR=/data HUBBUB_CACHE_DIR=/data/cache
USER hubbub
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["hubbub"]
CMD ["up", "--host", "0.0.0.0"]
