package dev.millrace.connectors.s3;

import java.io.ByteArrayInputStream;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.ContentStreamProvider;

/** What a request sends. It is read again for the signature and for each retry. */
record Body(ContentStreamProvider content, long length) {
  static Body of(byte[] bytes, int length) {
    return new Body(() -> new ByteArrayInputStream(bytes, 0, length), length);
  }

  RequestBody toRequest() {
    return RequestBody.fromContentProvider(content, length, "application/octet-stream");
  }
}
