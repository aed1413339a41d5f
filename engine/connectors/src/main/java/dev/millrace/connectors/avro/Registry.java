package dev.millrace.connectors.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.api.MillraceException;
import dev.millrace.connectors.format.MalformedRecordException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URLEncoder;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLHandshakeException;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A client of a schema registry's REST API. Any thread may use it. */
final class Registry {
  private static final Logger LOG = LoggerFactory.getLogger(Registry.class);
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int UNKNOWN_SCHEMA = 40403;
  private static final int MAX_ANSWER_BYTES = 16 << 20;
  private static final long LONGEST_PAUSE_MILLIS = 2000;

  private record Answer(int status, JsonNode body) {}

  private final RegistryAccess access;
  private final Map<Integer, Schema> schemas = new ConcurrentHashMap<>();

  Registry(RegistryAccess access) {
    this.access = access;
  }

  /** Throws {@link MalformedRecordException} if the registry has no Avro schema with that id. */
  Schema schema(int id) {
    return schemas.computeIfAbsent(id, this::fetch);
  }

  /** Returns the schema's id, whether or not the subject had it already. */
  int register(String subject, Schema schema) {
    String purpose = "register the schema under the subject '" + subject + "'";
    String request = JSON.createObjectNode().put("schema", schema.toString()).toString();
    return member(call(versionsOf(subject), request, purpose), "id", purpose).asInt();
  }

  private Schema fetch(int id) {
    String purpose = "fetch schema " + id;
    Answer answer = call("/schemas/ids/" + id, null, purpose);
    if (answer.body.path("error_code").asInt() == UNKNOWN_SCHEMA) {
      throw new MalformedRecordException(
          "The message names schema %d, which the registry at %s does not have."
              .formatted(id, access));
    }
    if (!answer.body.path("schemaType").asText("AVRO").equals("AVRO")) {
      throw new MalformedRecordException("The message names schema " + id + ", which is not Avro.");
    }
    return parse(answer, Schemas.lenientParser(), new HashSet<>(), purpose);
  }

  /** The schemas that it refers to come first, each once. */
  private Schema parse(Answer answer, Schema.Parser parser, Set<String> seen, String purpose) {
    String text = member(answer, "schema", purpose).asText();
    for (JsonNode reference : answer.body.path("references")) {
      String path =
          versionsOf(reference.path("subject").asText()) + "/" + reference.path("version").asInt();
      if (seen.add(path)) {
        parse(call(path, null, purpose), parser, seen, purpose);
      }
    }
    try {
      return parser.parse(text);
    } catch (RuntimeException e) {
      throw failure(purpose, "it is not a valid Avro schema (" + e.getMessage() + ").");
    }
  }

  private JsonNode member(Answer answer, String name, String purpose) {
    if (answer.status == HttpURLConnection.HTTP_OK && answer.body.has(name)) {
      return answer.body.get(name);
    }
    String mend =
        switch (answer.status) {
          case 401, 403 -> "Correct the 'basic-auth' or 'bearer-auth' options.";
          case 409, 422 -> "Change the columns or the subject, or the subject's compatibility.";
          default -> "Check that the URL is a schema registry's.";
        };
    // An answer to wrong credentials may repeat them.
    String said =
        answer.status == 401 || answer.status == 403 ? "" : answer.body.path("message").asText();
    throw failure(
        purpose,
        "it answers with status %d%s. %s"
            .formatted(
                answer.status,
                said.isEmpty() ? "" : " (" + said.replaceAll("\\s+", " ") + ")",
                mend));
  }

  /** Tries the addresses in turn, until one answers or the patience is spent. */
  private Answer call(String path, @Nullable String request, String purpose) {
    long start = System.nanoTime();
    for (int attempt = 0; ; attempt++) {
      String problem;
      try {
        Answer answer = send(access.open(attempt, path), request);
        if (answer.status < 500 && answer.status != 429 && answer.status != 408) {
          return answer;
        }
        problem = "it answers with status " + answer.status;
      } catch (IOException e) {
        if (e instanceof SSLHandshakeException && !(e.getCause() instanceof EOFException)) {
          throw failure(purpose, "TLS fails (" + e.getMessage() + "). Check the 'ssl' options.");
        }
        problem = "it cannot be reached (" + e + ")";
      }
      if (System.nanoTime() - start > access.patience().toNanos()) {
        throw failure(purpose, problem + ". Start it, or correct the URL.");
      }
      if (attempt == 2) {
        LOG.warn("{} Trying again.", failure(purpose, problem + ".").getMessage());
      }
      try {
        Thread.sleep(Math.min(LONGEST_PAUSE_MILLIS, 100L * attempt));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw failure(purpose, "the job was stopped.");
      }
    }
  }

  private static Answer send(HttpURLConnection connection, @Nullable String request)
      throws IOException {
    try {
      if (request != null) {
        connection.setRequestProperty("Content-Type", "application/vnd.schemaregistry.v1+json");
        connection.setDoOutput(true);
        try (OutputStream out = connection.getOutputStream()) {
          out.write(request.getBytes(UTF_8));
        }
      }
      int status = connection.getResponseCode();
      InputStream body = status < 400 ? connection.getInputStream() : connection.getErrorStream();
      try {
        return new Answer(
            status, JSON.readTree(body == null ? new byte[0] : body.readNBytes(MAX_ANSWER_BYTES)));
      } catch (JsonProcessingException notFromRegistry) {
        return new Answer(status, JSON.missingNode());
      }
    } finally {
      connection.disconnect();
    }
  }

  private static String versionsOf(String subject) {
    return "/subjects/" + URLEncoder.encode(subject, UTF_8).replace("+", "%20") + "/versions";
  }

  private MillraceException failure(String purpose, String problem) {
    return new MillraceException(
        "Cannot %s with the schema registry at %s: %s".formatted(purpose, access, problem));
  }
}
