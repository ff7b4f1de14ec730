package io.mqlab.engine.workers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.engine.StallDetector;
import io.mqlab.engine.ThreadSet;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A worker's standard input. The first line is its bundle, a blank line says that the control
 * process is still there, and any other asks for the load to end.
 */
public final class ControlInput {
  private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(10);
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(60);

  private final OutputStream worker;

  private ControlInput(OutputStream worker) {
    this.worker = worker;
  }

  /**
   * The control process's end. It sends the bundle, and then signs of life until the pipe closes.
   */
  static ControlInput hold(OutputStream worker, byte[] bundle) {
    ControlInput input = new ControlInput(worker);
    if (input.send(bundle)) {
      new ThreadSet().start("control", input::keepAlive);
    }
    return input;
  }

  void stop() {
    send("stop\n".getBytes(UTF_8));
  }

  private void keepAlive() {
    while (send("\n".getBytes(UTF_8))) {
      Clock.SYSTEM.after(HEARTBEAT_INTERVAL).sleep();
    }
  }

  private synchronized boolean send(byte[] line) {
    try {
      worker.write(line);
      worker.flush();
      return true;
    } catch (IOException itHasEnded) {
      // What it printed says why.
      return false;
    }
  }

  /**
   * The worker's end. It returns the bundle, and goes on listening.
   *
   * @param abandoned run once the input has closed or fallen silent
   */
  public static String listen(InputStream control, Clock clock, Runnable stop, Runnable abandoned) {
    Iterator<String> lines =
        new BufferedReader(new InputStreamReader(control, UTF_8)).lines().iterator();
    if (!lines.hasNext()) {
      throw new CannotRunException("the control process sent no scenario.");
    }
    String bundle = lines.next();
    AtomicLong heard = new AtomicLong();
    ThreadSet reading = new ThreadSet();
    reading.start(
        "orders",
        () -> {
          while (lines.hasNext()) {
            if (!lines.next().isBlank()) {
              stop.run();
            }
            heard.incrementAndGet();
          }
        });
    StallDetector silence = new StallDetector(heard::get, LONGEST_SILENCE, clock);
    new ThreadSet()
        .start(
            "control",
            () -> {
              while (!reading.ended() && !silence.tooLong()) {
                clock.after(Duration.ofMillis(250)).sleep();
              }
              abandoned.run();
            });
    return bundle;
  }
}
