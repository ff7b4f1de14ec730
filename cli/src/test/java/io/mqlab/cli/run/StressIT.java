package io.mqlab.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.support.Mqlab;
import io.mqlab.result.run.RunResult;
import io.mqlab.result.run.StressResult;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Stress on a real broker, with short steps and a client that is easily outrun. */
class StressIT {
  @TempDir Path folder;

  @Test
  void restartsABrokerThatDiesUnderOverloadAndChecksItsData() {
    Mqlab.Running running =
        new Mqlab(folder)
            .start(
                "stress kafka --rate 100 --duration 500ms --warmup 2s --size 100B --set"
                    + " producer.batch.size=0 --set producer.buffer.memory=20000")
            .awaitProgress(": held");
    List<ProcessHandle> brokers =
        running
            .process()
            .descendants()
            .filter(
                process ->
                    Mqlab.read(Path.of("/proc/" + process.pid(), "cmdline"))
                        .contains("kafka.Kafka"))
            .toList();
    running.awaitProgress("Overloading");
    assertThat(brokers).hasSize(1).allMatch(ProcessHandle::destroyForcibly);

    Mqlab.Ended run = running.await().exits(0);

    assertThat(run.err()).containsPattern("(?m)^ *[0-9.]+ s pause ");
    RunResult result = run.result();
    assertThat(result.stress().sustainablePerSecond()).isPositive();
    assertThat(result.stress().overload().offeredPerSecond())
        .isGreaterThan(result.stress().sustainablePerSecond());
    assertThat(result.stress().overload().response()).isEqualTo(StressResult.Response.CRASHED);
    assertThat(result.stress().overload().restarted()).containsExactly("n1");
    assertThat(result.messages().lost()).isZero();
    assertThat(result.messages().truncated()).isZero();
    assertThat(run.runFolder().report()).content().contains("Latency against offered rate");
  }
}
