package io.mqlab.cli.study;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.ability.model.TraceStep;
import io.mqlab.cli.support.InProcess;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.result.study.ModelResult;
import io.mqlab.store.run.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code mqlab model kafka}, with recordings in place of TLC. */
class ModelTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void aCounterexampleBecomesAScenarioThatCanBeRun(ModelCase settings) {
    settings.check(settings.player("1.8"), folder).exits(settings.exitCode());

    RunFolder run = new RunFolder(folder);
    if (settings.timeline.isEmpty()) {
      assertThat(run.read(ModelResult.class).reason())
          .matches("No loss in [\\d,]+ states, within .*");
      assertThat(run.scenario()).doesNotExist();
    } else {
      assertThat(InProcess.run("run", run.scenario(), "--dry-run").exits(0).out())
          .contains("timeline: " + settings.timeline + "\n", "controllers: 1", "assignment: 1");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.7.4", "1.8"})
  void tellsAndDrawsEachStep(String release) {
    String said = ModelCase.UNCLEAN.check(ModelCase.UNCLEAN.player(release), folder).out();

    assertThat(said.replaceAll(" +", " "))
        .containsSubsequence(
            "FAIL: The model loses an acknowledged message in 6 steps.",
            "1. The producer sends m1. n1 appends it.",
            "2. n2 falls behind",
            "3. n3 falls behind",
            "4. n1 is the whole in-sync set",
            "5. n1 is cut off",
            "6. The controller hears nothing from n1, and fences it. n2 is elected though it is"
                + " not",
            "End m1 was acknowledged, but the leader, n2, lacks it.",
            "No counterexample is shorter.");
    TraceStep.Picture end =
        new RunFolder(folder).read(ModelResult.class).counterexample().steps().get(6).partition();
    assertThat(end.leader()).isEqualTo("n2");
    assertThat(end.inSync()).containsExactly("n2");
    assertThat(end.lost()).containsExactly("m1");
    assertThat(end.replicas().get(0))
        .isEqualTo(
            new TraceStep.Replica(
                "n1", "cut off", true, List.of(new TraceStep.Entry("m1", 1)), 1, 0));
    assertThat(Mqlab.read(folder.resolve("report.html")))
        .contains("<b>n1</b> thinks it leads", "class=\"message lost\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.7.4", "1.8"})
  void noLossSaysWhatWasReachedAndWhatWasNotModelled(String release) {
    String said =
        ModelCase.SAFE
            .check(ModelCase.SAFE.player(release), folder, "--set", "topic.flush.ms=100")
            .exits(0)
            .out();

    assertThat(said)
        .contains("at most 2 messages and 2 faults", "This says nothing of topic.flush.ms.")
        .doesNotContainIgnoringCase("proof");
    assertThat(new RunFolder(folder).read(ModelResult.class).reached())
        .containsOnlyKeys("acknowledgements", "faults", "elections", "truncations")
        .allSatisfy((name, count) -> assertThat(count).isPositive());
  }

  @Test
  void aSearchThatAcknowledgedNothingIsNoPass(@TempDir Path edited) throws IOException {
    org.apache.commons.io.FileUtils.copyDirectory(
        ModelCase.SAFE.recording("1.8").toFile(), edited.toFile());
    Path output = edited.resolve("tlc.out");
    Files.writeString(output, Mqlab.read(output).replaceAll("(<Commit .*>: ).*", "$10:0"));

    assertThat(ModelCase.SAFE.check(ModelCase.PLAYER + ":" + edited, folder).exits(3).out())
        .contains("came upon no acknowledgements");
  }

  @Test
  void aBrokersSettingHoldsUnlessTheTopicHasItsOwn() {
    InProcess.run(
            "model",
            "kafka",
            "--tlc",
            ModelCase.UNCLEAN.player("1.8"),
            "--out",
            folder,
            "--set",
            "broker.unclean.leader.election.enable=TRUE",
            "--set",
            "topic.min.insync.replicas=1",
            "--set",
            "broker.min.insync.replicas=3",
            "--set",
            "broker.broker.session.timeout.ms=10000")
        .exits(1);

    assertThat(new RunFolder(folder).read(ModelResult.class).replay().timeline())
        .contains("after 13s cut n3");
  }

  @Test
  void theReportIsDrawnAgainAndTextStaysText() throws IOException {
    ModelCase.ACKS_1.check(ModelCase.ACKS_1.player("1.8"), folder).exits(1);
    RunFolder run = new RunFolder(folder);
    Files.delete(run.report());
    Files.writeString(
        run.result(), Mqlab.read(run.result()).replace("m1", "<img src=x>\\u001b[2J"));

    assertThat(InProcess.run("report", folder).exits(1).out()).doesNotContain("\033");
    assertThat(Mqlab.read(run.report())).contains("&lt;img src").doesNotContain("<img");
    assertThat(InProcess.run("shrink", folder).exits(2).err()).contains("'mqlab model'");
  }

  @Test
  void aSearchThatOutlastsItsBudgetIsUnknown() {
    assertThat(ModelCase.SAFE.check(ModelCase.PLAYER, folder, "--budget", "1s").exits(3).out())
        .contains("--budget");
  }

  @ParameterizedTest
  @ValueSource(strings = {" ", "/no/such/tla2tools.jar", "pom.xml"})
  void withoutTlcItSaysWhereToGetIt(String tlc) {
    assertThat(ModelCase.SAFE.check(tlc, folder).exits(4).err())
        .contains("tla2tools.jar is published at https://github.com/tlaplus/tlaplus/releases");
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource({
    "rabbitmq, a model of kafka only",
    "kafka --fault disk-full, the model has no 'disk-full'",
    "kafka --fault none, the model has no 'none'",
    "kafka --set producer.acks=2, acks",
    "kafka --set topic.min.insync.replica=2, Did you mean",
    "kafka --set broker.min.insync.replica=2, Did you mean",
    "kafka --set broker.flush.messages=1, log.flush.interval.messages",
    "kafka --set topic.min.insync.replicas=0, 1 or more",
    "kafka --set topic.unclean.leader.election.enable=yes, true or false",
    "'kafka --set topic.replica.assignment=1,2', places the replicas itself",
    "'kafka --set topic.replica.assignment=1,1', different broker ids",
    "'kafka --set topic.replica.assignment=1,4', from 1 to 3",
    "kafka --broker-version 3.9.2, 4.0 and later",
    "kafka --replicas 6, room for 5",
    "kafka --max-faults 0, from 1 to 9",
    "kafka --memory 1MiB, at least",
    "kafka --cfg a.cfg, FILE.tla",
    "Mine.tla --replay, for a broker's model",
    "Mine.tla, does not exist"
  })
  void refusesWhatItCannotHonour(String words, String says) {
    assertThat(InProcess.run((Object[]) ("model " + words).split(" ")).exits(2).err())
        .contains(says);
  }
}
