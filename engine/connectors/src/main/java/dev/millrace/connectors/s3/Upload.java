package dev.millrace.connectors.s3;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.s3.model.CompletedPart;

/**
 * A multipart upload. Nobody sees the object until it is completed.
 *
 * @param tags those of the parts so far, in order
 */
record Upload(Connection connection, S3Path path, String id, List<String> tags) {
  private static final int FIRST_PART_BYTES = 5 << 20;
  private static final int PARTS_PER_DOUBLING = 1000;

  static Upload begin(Connection connection, S3Path path, Map<String, String> metadata)
      throws IOException {
    String id =
        connection.call(
            "write",
            path,
            client ->
                client
                    .createMultipartUpload(
                        it -> it.bucket(path.bucket()).key(path.key()).metadata(metadata))
                    .uploadId());
    return new Upload(connection, path, id, new ArrayList<>());
  }

  /** The least size of the part after so many. Parts grow, as there may be only 10,000. */
  static int partBytes(int earlierParts) {
    return FIRST_PART_BYTES << Math.min(8, earlierParts / PARTS_PER_DOUBLING);
  }

  void add(Body body) throws IOException {
    tags.add(
        connection.call(
            "write",
            path,
            client ->
                client
                    .uploadPart(
                        it ->
                            it.bucket(path.bucket())
                                .key(path.key())
                                .uploadId(id)
                                .partNumber(tags.size() + 1),
                        body.toRequest())
                    .eTag()));
  }

  /** False if the key is taken or the upload is gone, as it is after an earlier completion. */
  boolean complete() throws IOException {
    List<CompletedPart> parts = new ArrayList<>();
    for (String tag : tags) {
      parts.add(CompletedPart.builder().partNumber(parts.size() + 1).eTag(tag).build());
    }
    try {
      connection.call(
          "write",
          path,
          client ->
              client.completeMultipartUpload(
                  it ->
                      it.bucket(path.bucket())
                          .key(path.key())
                          .uploadId(id)
                          .ifNoneMatch("*")
                          .multipartUpload(all -> all.parts(parts))));
      return true;
    } catch (Connection.Refusal refusal) {
      if (refusal.status == S3Objects.TAKEN || isGone(refusal)) {
        return false;
      }
      throw refusal;
    }
  }

  void abort() throws IOException {
    try {
      connection.call(
          "discard an upload of",
          path,
          client ->
              client.abortMultipartUpload(
                  it -> it.bucket(path.bucket()).key(path.key()).uploadId(id)));
    } catch (Connection.Refusal refusal) {
      if (!isGone(refusal)) {
        throw refusal;
      }
    }
  }

  private static boolean isGone(Connection.Refusal refusal) {
    return refusal.code.equals("NoSuchUpload");
  }
}
