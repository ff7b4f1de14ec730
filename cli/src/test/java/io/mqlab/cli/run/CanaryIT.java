package io.mqlab.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.Scrape;
import io.mqlab.cli.support.TestKafka;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A run that serves its figures as it goes on. */
class CanaryIT {
  @TempDir Path folder;

  @Test
  void messagesThatAreNotDeliveredShowWhileTheRunGoesOn() throws IOException {
    String listen = "127.0.0.1:" + Scrape.freePort();
    Mqlab.Running run =
        new Mqlab(folder)
            .start(
                "bench "
                    + TestKafka.shared().url()
                    + " --rate 50 --duration 10m --warmup 0s"
                    + " --processing-time 25ms --listen "
                    + listen);
    String page =
        Scrape.await(
            listen + "/metrics", Pattern.compile("mqlab_unaccounted\\S* [1-9]").asPredicate());
    assertThat(new Mqlab(folder).run("bench kafka://127.0.0.1:1 --listen " + listen).exits(4).err())
        .contains("cannot listen on " + listen);
    run.process().destroy();

    assertThat(page).containsPattern("mqlab_latency_seconds_count\\{stage=\"end-to-end\"} [1-9]");
    assertThat(run.await().err()).containsPattern("\\d:\\d\\d left");
  }
}
