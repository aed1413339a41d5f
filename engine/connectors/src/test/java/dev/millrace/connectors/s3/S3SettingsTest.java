package dev.millrace.connectors.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The options of Flink's S3 plug-ins are honoured or refused, where ignoring them would harm. */
class S3SettingsTest {
  @ParameterizedTest
  @CsvSource({
    "s3., connection.ssl.enabled",
    "fs.s3a., connection.ssl.enabled",
    "presto.s3., ssl.enabled"
  })
  void takesEachPlugInsSpelling(String prefix, String ssl) {
    S3Settings settings =
        S3Settings.of(
            Map.of(
                prefix + "endpoint",
                "127.0.0.1:9000",
                prefix + ssl,
                "false",
                prefix + "access.key",
                "name",
                prefix + "secret-key",
                "word"));
    assertThat(settings.endpoint()).hasToString("http://127.0.0.1:9000");
    assertThat(settings.accessKey()).isEqualTo("name");
    assertThat(settings.secretKey()).isEqualTo("word");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s3.sse.type",
        "presto.s3.sse.enabled",
        "s3.server-side-encryption-algorithm",
        "fs.s3a.encryption.key",
        "s3.assumed.role.arn",
        "s3.iam-role",
        "fs.s3a.bucket.logs.endpoint"
      })
  void refusesEncryptionRolesAndSettingsForOneBucket(String key) {
    assertThatThrownBy(() -> S3Settings.of(Map.of(key, "hunter2")))
        .hasMessageContaining("'" + key + "' is not supported")
        .hasMessageNotContaining("hunter2");
  }
}
