package example;

import dev.berth.client.api.Amount;
import dev.berth.client.api.BerthClient;
import dev.berth.client.api.ClientSettings;
import dev.berth.client.api.Ending;
import dev.berth.client.api.Step;
import dev.berth.client.api.StepResult;
import dev.berth.client.api.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Asks for a job of two instances that each hold a slot for a second, and waits for its end. */
public final class Producer {
    private Producer() {}

    public static void main(String[] args)
            throws IOException, InterruptedException, ExecutionException, TimeoutException {
        if (args.length != 1) {
            System.err.println("Usage: Producer JOB");
            System.exit(2);
        }
        Workload job = Workload.job(args[0])
                .instances(2)
                .demand("slots", Amount.of(1))
                .duration(Duration.ofSeconds(1))
                .build();
        Ending ending;
        try (BerthClient berth = BerthClient.connect(ClientSettings.fromEnvironment())) {
            StepResult result = berth.submit(
                            Step.builder().by("the example").workload(job).build())
                    .get();
            result.warnings().forEach(warning -> System.out.println("warning: " + warning));
            result.decisions()
                    .forEach(it -> System.out.println(it.action() + " " + it.workload() + " (" + it.reason() + ")"));

            ending = berth.follow(job.name()).get(2, TimeUnit.MINUTES);
        }
        System.out.println(job.name() + ": " + ending.outcome());
        System.exit(ending.succeeded() ? 0 : 1);
    }
}
