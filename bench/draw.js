// Runs at the end of the page that bench/draw made.

const FRAMES = 60;

const frameTimes =
    Array
        .from(
            {length: FRAMES},
            (_, i) => {
              const start = performance.now();
              player.seek(player.stops[Math.floor(i / FRAMES * player.stops.length)]);
              // A canvas puts off its painting until its pixels are asked for.
              for (const {canvas} of player.scenes)
                canvas.getContext('2d').getImageData(0, 0, 1, 1);
              return performance.now() - start;
            })
        .sort((a, b) => a - b);

const [least, median, most] = [0, FRAMES / 2, FRAMES - 1].map(i => frameTimes[i].toFixed(1));
console.log(`${player.replay.moving} bodies: ${median} ms a frame (${least} to ${most} over ${
    FRAMES} frames)`);
