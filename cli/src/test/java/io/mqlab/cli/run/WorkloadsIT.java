package io.mqlab.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.broker.Finding;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.result.run.MessageCounts;
import io.mqlab.result.run.RunResult;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The workloads other than the queue, on etcd, on Kafka, and through the example plug-in. */
class WorkloadsIT {
  private static final String BRIEFLY = " --duration 3s --fault-interval 1s";

  @TempDir private Path folder;

  @Test
  void etcdIsLinearizableUnderAPartitionUnlessItsReadsAreSerializable() {
    String verify = "verify etcd --fault partition-leader" + BRIEFLY;
    Mqlab.Ended safe = new Mqlab(folder).run(verify).exits(0);
    assertThat(safe.result().faults().get(0).failover()).isNotNull();
    assertThat(safe.result().operations().functions()).containsOnlyKeys("read", "write", "cas");
    assertThat(safe.result().messages()).isEqualTo(MessageCounts.NONE);
    assertThat(safe.out()).contains("Operations").doesNotContain("essage", "publish");

    Mqlab.Ended stale = new Mqlab(folder).run(verify + " --set client.serializable=true").exits(1);
    RunResult result = stale.result();
    assertThat(critical(result))
        .singleElement()
        .satisfies(it -> assertThat(it.remedy()).isEqualTo("Set client.serializable=false."));
    assertThat(result.operations().witness()).isNotEmpty();
    assertThat(Mqlab.read(stale.runFolder().report()))
        .contains("id=\"operation-counts\"", "id=\"operations\"")
        .doesNotContain("Message account");
    assertCheckAgrees(stale, "linearizable-register");
  }

  @Test
  void kafkasTransactionsHoldOnlyForAReaderOfWhatWasCommitted() {
    String verify =
        "verify kafka --workload transactions --guarantee exactly-once --nodes 1"
            + " --fault kill-producer,kill-consumer --fault-duration 500ms"
            // With this seed, several of the first transactions abort.
            + " --seed 1"
            // On a busy machine the poller needs this long to read past one of them.
            + " --duration 12s --fault-interval 1s";
    RunResult committed = new Mqlab(folder).run(verify).exits(0).result();
    assertThat(committed.settings())
        .containsEntry("consumer.isolation.level", "read_committed")
        .containsEntry("consumer.max.poll.records", "10");

    Mqlab.Ended dirty =
        new Mqlab(folder).run(verify + " --set consumer.isolation.level=read_uncommitted").exits(1);
    assertThat(critical(dirty.result()))
        .singleElement()
        .satisfies(it -> assertThat(it.rule()).isEqualTo("aborted-reads"))
        .satisfies(it -> assertThat(it.remedy()).contains("read_committed"));
    assertCheckAgrees(dirty, "transactions");
  }

  @Test
  void theExamplePlugInRunsBothBuiltInWorkloadsAndItsOwn() {
    String jar = Mqlab.CHECKOUT.resolve("examples/jdbc-plugin/target/jdbc-plugin.jar").toString();
    Mqlab mqlab = new Mqlab(folder);
    String calm = "verify postgres --fault none --duration 2s";
    mqlab.run(calm + " --plugin", jar).exits(0);
    RunResult set =
        mqlab
            .run(
                "verify postgres --workload set --duration 6s --plugin",
                jar,
                "--timeline=at 1s kill n1 for 200ms")
            .exits(0)
            .result();
    assertThat(set.checks().get("set").details()).containsEntry("lostCount", 0);

    Mqlab.Ended bank =
        mqlab
            .run(
                calm + " --workload bank --rate max --set client.isolation=read-committed --plugin",
                jar)
            .exits(1);
    assertThat(critical(bank.result())).extracting(Finding::rule).containsExactly("bank");
    String run = bank.runFolder().path().toString();
    assertThat(mqlab.run("run --dry-run", run).exits(0).out()).contains("plugin: " + jar);
    assertThat(mqlab.run("check --no-report", run).exits(2).err()).contains("--plugin");
    assertThat(mqlab.run("check --no-report --plugin", jar, run).exits(1).out()).contains("audit");
  }

  private void assertCheckAgrees(Mqlab.Ended run, String checker) {
    String history = run.runFolder().history().toString();
    assertThat(new Mqlab(folder).run("check --no-report", history).exits(1).out())
        .contains(run.result().checks().get(checker).explanation());
  }

  private static List<Finding> critical(RunResult result) {
    return result.findings().stream()
        .filter(it -> it.severity() == Finding.Severity.CRITICAL)
        .toList();
  }
}
