FROM python:3.11-slim-bookworm

# Postgres serves a container that stands alone, and lies idle in compose.yaml.
RUN apt-get update \
    && apt-get install -y --no-install-recommends postgresql-15 tesseract-ocr tesseract-ocr-kor \
    && rm -rf /var/lib/apt/lists/*

COPY requirements.txt /src/
RUN pip install --no-cache-dir --no-deps --requirement /src/requirements.txt
COPY . /src
RUN pip install --no-cache-dir --no-deps /src \
    && useradd --create-home --uid 1000 docagent \
    && install -d -o docagent -m 700 /data

USER docagent
WORKDIR /data
ENV DOCAGENT_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["docagent"]
CMD ["serve", "--host", "0.0.0.0"]
