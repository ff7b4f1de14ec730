package io.mqlab.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.support.InProcess;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.lab.fault.Faults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultOptionsTest {
  @ParameterizedTest
  @CsvSource({"packet-loss, 5%, packet-loss", "bandwidth, 1MB, slow-link"})
  void aFlagWhoseFaultIsNotInTheRunIsRefused(String option, String value, String fault) {
    String flag = "--" + option + "=" + value;
    String refusal = "it takes effect only with --fault " + fault + ".";

    assertThat(dryRun(flag).exits(2).err()).contains("--" + option + ": " + refusal);
    assertThat(dryRun("--vary", option + "=" + value + "," + value).exits(2).err())
        .contains(refusal);
    dryRun(flag, "--fault", fault).exits(0);
    dryRun(flag, "--timeline", "at 1s " + fault).exits(0);
    dryRun(flag, "--vary", "fault=kill-node," + fault).exits(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          kafka --fault late-request --request EndTx          | Did you mean 'EndTxn'?
          rabbitmq --fault lost-response --request Produce    | Choose from: Publish, Ack
          kafka --request EndTxn                              | only with --fault late-request or lost-response
          kafka --fault late-request --tls                    | cannot go with --tls
          rocketmq --fault late-request                       | not possible with rocketmq
          kafka://localhost:1 --fault lost-response           | only for a cluster that mqlab starts
          kafka --client-version 2.7.2                        | from 2.8 on
          kafka --client-version 3.9                          | Give all three numbers
          rabbitmq --client-version 5.0.0                     | runs only its own client
          """)
  void requestsAndReleasesThatCannotBeHadAreRefused(String line, String complaint) {
    Object[] words = ("verify " + line + " --dry-run").split(" ");
    assertThat(InProcess.run(words).exits(2).err()).contains(complaint);
  }

  @Test
  void aSavedScenarioStillOpensWithOtherFaults(@TempDir Path folder) throws IOException {
    String saved = dryRun("--fault", "packet-loss,slow-link").exits(0).out();
    Path file = Files.writeString(folder.resolve("saved.yaml"), saved);

    assertThat(saved).contains("20%", "16KiB");
    InProcess.run("run", file, "--fault", "kill-node", "--dry-run").exits(0);
  }

  @Test
  void helpAndCompletionHaveEveryFault() {
    String help = InProcess.run("verify", "--help").exits(0).out();

    assertThat(Faults.kinds()).allSatisfy(it -> assertThat(help).contains("\n  " + it, it.help()));
    assertThat(InProcess.run("completion").exits(0).out()).contains(Faults.names());
  }

  private static Mqlab.Ended dryRun(String... flags) {
    return InProcess.run(InProcess.join(List.of("verify", "kafka", "--dry-run"), flags).toArray());
  }
}
