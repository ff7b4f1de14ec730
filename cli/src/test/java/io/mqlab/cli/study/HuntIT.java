package io.mqlab.cli.study;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.support.Mqlab;
import io.mqlab.result.study.HuntResult;
import io.mqlab.store.run.RunFolder;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A hunt that is narrowed to a known bug. The open ones are in scripts/soak. */
class HuntIT {
  @TempDir Path folder;

  @Test
  void itTellsAKnownBugAndKeepsItThroughASignal() {
    Mqlab.Running hunt =
        new Mqlab(folder)
            .start(
                "hunt kafka --broker-version 3.9.2 --workload transactions --nodes 1 --controllers"
                    + " 0 --fault late-request --request EndTxn --seed 1 --out found");
    hunt.awaitProgress("Repeating and shrinking").process().destroy();
    Mqlab.Ended ended = hunt.await(Duration.ofMinutes(2)).exits(1);

    HuntResult result = new RunFolder(folder.resolve("found")).read(HuntResult.class);
    assertThat(ended.out()).contains("like kafka-17754");
    assertThat(result.violations()).hasSize(1);
    Path report = folder.resolve("found").resolve(result.violations().get(0).folder());
    assertThat(report.resolve("README.md"))
        .content()
        .contains("Apache Kafka 3.9.2", ":f :transact");
    assertThat(report.resolve("scenario.yaml")).content().contains("request: EndTxn");
    assertThat(report.resolve("logs/n1.log")).isNotEmptyFile();
    new Mqlab(folder).run("report found").exits(1);
  }
}
