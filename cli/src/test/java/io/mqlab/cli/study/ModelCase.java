package io.mqlab.cli.study;

import io.mqlab.api.Names;
import io.mqlab.cli.output.ExitCode;
import io.mqlab.cli.support.InProcess;
import io.mqlab.cli.support.Mqlab;
import java.io.File;
import java.nio.file.Path;
import java.util.List;

/** Settings for Kafka's model, of which there is output recorded from real TLC. */
enum ModelCase {
  ACKS_1("--set producer.acks=1", "at 4s cut n1 until failover"),
  ACKS_1_KILLED(
      "--set client.acks=1 --fault kill-leader",
      "at 4s cut n1, after 1s kill n1 until failover, then heal"),
  ACKS_0_ALONE("--set producer.acks=0 --replicas 1", "at 4s kill n1, after 2s heal"),
  UNCLEAN(
      "--set topic.min.insync.replicas=1 --set topic.unclean.leader.election.enable=true",
      "at 4s cut n2, after 6s cut n3, after 7s cut n1, after 6s heal n2, after 8s heal"),
  POWER_CUT("--fault crash-all-nodes", "at 4s crash-all-nodes, after 1s heal"),
  // Without eligible leader replicas, the last one in sync leads again with what it has left.
  LAST_REPLICA(
      "--fault crash-random-nodes --max-faults 1 --broker-version 4.0.0",
      "at 4s cut n3, after 7s cut n2, after 6s crash n1, after 6s heal n1, after 15s heal"),
  LAST_REPLICA_WITH_ELR("--fault crash-random-nodes --max-faults 1", ""),
  SAFE("", ""),
  FLUSHED("--fault crash-all-nodes --set topic.flush.messages=1", "");

  static final Path RECORDINGS = Mqlab.CHECKOUT.resolve("cli/src/test/resources/tlc");
  static final String PLAYER = Mqlab.CHECKOUT.resolve("cli/target/test-classes").toString();

  final String words;

  /** Empty if nothing is lost. */
  final String timeline;

  ModelCase(String flags, String timeline) {
    this.words = ("model kafka " + flags).strip();
    this.timeline = timeline;
  }

  int exitCode() {
    return timeline.isEmpty() ? ExitCode.PASS : ExitCode.FAIL;
  }

  Path recording(String release) {
    return RECORDINGS.resolve(release).resolve(Names.of(this));
  }

  /** The value of --tlc that plays the recording. */
  String player(String release) {
    return PLAYER + File.pathSeparator + recording(release);
  }

  Mqlab.Ended check(String tlc, Path out, String... more) {
    List<String> all =
        InProcess.join(List.of(words.split(" ")), "--tlc", tlc, "--out", out.toString());
    return InProcess.run(InProcess.join(all, more).toArray());
  }
}
