package io.mqlab.engine.record.app;

import io.mqlab.api.app.AppSession;
import io.mqlab.api.scenario.App;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What was seen of the user's application, beside its {@link AppLedger}.
 *
 * @param reads null if messages were posted
 * @param writes empty if a command printed the results
 * @param idle null unless no message came through, and so there was no load
 * @param listings null unless a command printed the results
 * @param loweredRate the mean of the load, each second; null unless it was too slow for the usual
 *     one
 */
public record AppSeen(
    @Nullable String reads,
    List<String> writes,
    @Nullable String deadLetters,
    App.IdForm ids,
    boolean keepsLog,
    List<Instance> instances,
    @Nullable Idle idle,
    Ending ending,
    @Nullable Listings listings,
    @Nullable Double loweredRate) {

  /**
   * One instance's life.
   *
   * @param logEnd its last lines
   * @param leftOutBytes of a log that was too long to keep
   */
  public record Instance(
      String name,
      List<Exit> exits,
      boolean wentToBackground,
      boolean ignoredStop,
      List<String> logEnd,
      long leftOutBytes) {}

  /**
   * How the command's listings went.
   *
   * @param longestRoundMs from one to the next, and so by how much a result may have been seen late
   * @param shrankAtMs the first times at which one lacked the oldest result of the one before
   */
  public record Listings(long longestRoundMs, List<Long> shrankAtMs) {}

  /** It ended, and mqlab did not end it. Before the load, the time is negative. */
  public record Exit(long atMs, int code) {}

  /**
   * The clues to why no message came through.
   *
   * @param connected whether the application called the cluster; null if that could not be seen
   * @param readers of the input, by the broker's count
   * @param sendError how the last probe failed, if it did
   * @param outputs messages or lines in the outputs, with or without an id
   * @param knownMistake the plug-in's word on the log
   */
  public record Idle(
      long waitedMs,
      @Nullable Boolean connected,
      @Nullable Integer readers,
      @Nullable String sendError,
      long outputs,
      @Nullable String knownMistake) {}

  /**
   * What was established after the load, which decides what a missing message means.
   *
   * @param quietMs how long no missing message had come out when the application was stopped
   * @param neededQuietMs how long that had to be
   * @param position in the input, before the stop
   * @param unreadable why the results could not be read to their end
   * @param searched whether all the other topics were read to their ends, for what was missing
   * @param mayRepeat repeats are forbidden, and it had not shown that it was past the last fault
   * @param foundIn those, other than the input, in which missing messages were waiting
   */
  public record Ending(
      long quietMs,
      long neededQuietMs,
      AppSession.@Nullable Position position,
      @Nullable String unreadable,
      boolean searched,
      boolean mayRepeat,
      List<String> foundIn) {}
}
