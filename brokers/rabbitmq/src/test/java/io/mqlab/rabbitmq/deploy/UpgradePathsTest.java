package io.mqlab.rabbitmq.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.mqlab.rabbitmq.settings.ServerVersion;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UpgradePathsTest {
  @ParameterizedTest
  @CsvSource({
    "3.10.8, 3.11.2, false,",
    "3.13.7, 4.2.0, false,",
    "4.0.5, 4.2.1, false,",
    "4.2.1, 4.3.6, false,",
    "4.3.1, 4.3.6, true,",
    "3.10.8, 3.12.0, false, one step reaches 3.11 at most",
    "3.12.1, 4.0.5, false, one step reaches 3.13 at most",
    "4.0.5, 4.3.6, false, one step reaches 4.2 at most",
    "3.13.7, 4.3.6, false, one step reaches 4.2 at most",
    "4.1.0, 4.0.5, false, from 4.1.0 to 4.0.5: it never goes back",
    "4.0.5, 4.1.0, true, from 4.1.0 to 4.0.5: it never goes back"
  })
  void onlyTheAllowedStepsAreTaken(String from, String to, boolean rollsBack, String refusal) {
    Throwable thrown =
        catchThrowable(
            () -> UpgradePaths.require(ServerVersion.of(from), ServerVersion.of(to), rollsBack));

    if (refusal == null) {
      assertThat(thrown).isNull();
    } else {
      assertThat(thrown).hasMessageContaining(refusal);
    }
  }
}
