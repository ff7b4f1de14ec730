package io.mqlab.store.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KnownBugTest {
  @ParameterizedTest
  @CsvSource({
    "2.7.2, false",
    "kafka-clients 2.8.0, true",
    "3.9.1, true",
    "3.9.2, false",
    "3.10.0, false",
    "Apache Kafka 4.0.17, true",
    "4.1.0, false",
    "of no known version, false"
  })
  void releasesAreComparedAsNumbers(String release, boolean affected) {
    assertThat(new KnownBug("", List.of("2.8 to 3.9.1", "4.0"), "").affects(release))
        .isEqualTo(affected);
  }

  @Test
  void aRangeInOtherWordsIsRefused() {
    assertThatThrownBy(() -> KnownBug.range("before 4")).hasMessageContaining("must be a release");
  }
}
