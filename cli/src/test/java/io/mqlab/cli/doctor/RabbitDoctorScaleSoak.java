package io.mqlab.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import io.mqlab.api.Clock;
import io.mqlab.api.Words;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.TestRabbit;
import io.mqlab.result.study.DoctorResult;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Outside CI: the doctor on 2,000 queues that all hold a message, with stock statistics. */
class RabbitDoctorScaleSoak {
  private static final int QUEUES = 2000;

  @TempDir Path folder;

  @Test
  void twoThousandQueuesTakeUnderThirtySeconds() throws Exception {
    try (TestRabbit rabbit = new TestRabbit(Map.of("management-plugin", "true"));
        Channel channel = rabbit.channel()) {
      for (int n = 0; n < QUEUES; n++) {
        channel.queueDeclare("queue-" + n, true, false, false, null);
        channel.basicPublish("", "queue-" + n, null, new byte[100]);
      }
      Clock.SYSTEM.after(Duration.ofSeconds(6)).sleep();

      long began = Clock.SYSTEM.millis();
      Mqlab.Ended run =
          new Mqlab(folder)
              .run("doctor " + rabbit.url() + " --management-url " + rabbit.managementUrl())
              .exits(0);
      long took = Clock.SYSTEM.millis() - began;

      System.out.println(run.out() + "The doctor took " + Words.seconds(took) + ".");
      DoctorResult result = run.runFolder().read(DoctorResult.class);
      assertThat(result.facts()).containsEntry("queues", "2,000");
      assertThat(result.findings())
          .anyMatch(
              it -> it.rule().equals("unbounded-queue") && it.subject().equals("2,000 queues"));
      assertThat(took).isLessThan(30_000);
    }
  }
}
