package io.mqlab.result;

import io.mqlab.check.Verdict;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** What a run or a study concluded: a record that is stored as JSON in its folder. */
public interface Result {
  /** The layout of the stored files. */
  int FORMAT = 1;

  /** Where a kind of result is kept. */
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.TYPE)
  @interface Stored {
    String file() default "result.json";

    /** Tells it from a run's result, in a file of the same name. */
    String mode() default "";
  }

  Verdict verdict();

  /** Why the verdict is what it is, in sentences that stand on their own. */
  String reason();

  /** False if this machine could do none of what was asked. */
  default boolean couldRun() {
    return true;
  }
}
