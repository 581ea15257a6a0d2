# Guarded meets the known answers of scenarios/loads, each at five sizes or speeds.
source tests/support/check.sh

# load FAMILY KEY=VALUE...
load() {
    local settings=("${@:2}")
    exits 0 physim run "scenarios/loads/$1.json" --method guarded --json "${settings[@]/#/--set=}"
    holds '.expectations | .passed >= 4 and .failed == 0 and .skipped == 0'
}

load anvil columns=3 rows=5 height=3.2019198 speed=6.704725
load anvil columns=4 rows=4 height=2.710116 speed=6.3584816
load anvil columns=15 rows=10 height=5.7960105 speed=7.9659677
load anvil columns=25 rows=10 height=5.827174 speed=8.5705488
load anvil columns=50 rows=10 height=5.8301642 speed=7.9301048

load backstop columns=3 rows=5 height=0.64145318 speed=85.669897
load backstop columns=4 rows=4 height=0.83210837 speed=103.90709
load backstop columns=15 rows=10 height=0.8049289 speed=101.6398
load backstop columns=25 rows=10 height=0.83166308 speed=131.14294
load backstop columns=40 rows=20 height=0.87381377 speed=106.76147

load bouncy-ball height=0.58944078
load bouncy-ball height=0.88249304
load bouncy-ball height=1.3791927
load bouncy-ball height=1.6679806
load bouncy-ball height=2.0972194

load cradle balls=15 start=-0.85889419 speed=10.356996
load cradle balls=60 start=-0.83248839 speed=5.3942241
load cradle balls=199 start=-0.88490889 speed=11.625321
load cradle balls=200 start=-0.99363507 speed=4.5307698
load cradle balls=250 start=-0.81671587 speed=7.2240884

load far-islands copies=1 height=1.6850608 speed=61.94826
load far-islands copies=2 height=1.3600862 speed=64.705879
load far-islands copies=4 height=1.5098234 speed=61.987353
load far-islands copies=8 height=1.5076284 speed=56.599085
load far-islands copies=12 height=1.0091336 speed=60.883578

load gas-piston side=8 speed=3.387006
load gas-piston side=12 speed=3.3505278
load gas-piston side=15 speed=3.3869141
load gas-piston side=18 speed=2.789944
load gas-piston side=22 speed=3.1465669

load heavy-chain links=15 speed=3.4626509
load heavy-chain links=60 speed=3.4328429
load heavy-chain links=199 speed=4.2182329
load heavy-chain links=200 speed=4.7683775
load heavy-chain links=250 speed=4.2810511

load heavy-slab columns=3 rows=5 load=333.20084
load heavy-slab columns=4 rows=4 load=392.72432
load heavy-slab columns=15 rows=10 load=1791.7683
load heavy-slab columns=25 rows=10 load=2765.5245
load heavy-slab columns=50 rows=10 load=6498.2624

load plates plates=15 speed=252.28349
load plates plates=100 speed=241.07009
load plates plates=120 speed=224.92374
load plates plates=201 speed=258.48233
load plates plates=400 speed=240.94112

load shunt crates=15 start=-1.8444278 speed=16.527306
load shunt crates=16 start=-1.6226608 speed=22.675079
load shunt crates=40 start=-1.5732633 speed=22.079369
load shunt crates=150 start=-1.8610607 speed=21.689239
load shunt crates=250 start=-1.711379 speed=13.982615

load tall-wall columns=1 rows=16
load tall-wall columns=6 rows=30
load tall-wall columns=7 rows=30
load tall-wall columns=5 rows=40
load tall-wall columns=6 rows=40

load welded-rod blocks=15 start=-1.9474193 speed=19.901519
load welded-rod blocks=40 start=-1.9736438 speed=18.682129
load welded-rod blocks=80 start=-1.8994141 speed=17.338732
load welded-rod blocks=150 start=-1.8316722 speed=17.251015
load welded-rod blocks=250 start=-1.8620613 speed=24.798028

load whirl welded=0 radius=1.2752565 speed=6.6759365
load whirl welded=1 radius=0.66936138 speed=6.7549114
load whirl welded=0 radius=1.2458817 speed=14.479593
load whirl welded=1 radius=0.53998775 speed=7.3795237
load whirl welded=0 radius=1.3758513 speed=33.758885
