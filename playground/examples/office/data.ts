// A made-up year of a made-up town's bike hire. None of it is real.

export const months = [
  { month: 'Jan', rides: 3100, rainyDays: 17, income: 7900, costs: 11200 },
  { month: 'Feb', rides: 3450, rainyDays: 14, income: 8600, costs: 10900 },
  { month: 'Mar', rides: 5200, rainyDays: 13, income: 12700, costs: 11800 },
  { month: 'Apr', rides: 6900, rainyDays: 12, income: 16900, costs: 12600 },
  { month: 'May', rides: 9100, rainyDays: 8, income: 22400, costs: 13900 },
  { month: 'Jun', rides: 10800, rainyDays: 6, income: 27100, costs: 15200 },
  { month: 'Jul', rides: 12300, rainyDays: 5, income: 31500, costs: 16400 },
  { month: 'Aug', rides: 9700, rainyDays: 11, income: 24800, costs: 15800 },
  { month: 'Sep', rides: 8800, rainyDays: 7, income: 21300, costs: 13700 },
  { month: 'Oct', rides: 6100, rainyDays: 14, income: 14800, costs: 12500 },
  { month: 'Nov', rides: 3900, rainyDays: 18, income: 9500, costs: 11600 },
  { month: 'Dec', rides: 2850, rainyDays: 16, income: 7200, costs: 11400 },
]

export const stations = [
  { name: 'Harbour', docks: 16, rides: 22400, hoursEmpty: 610 },
  { name: 'Railway', docks: 32, rides: 25900, hoursEmpty: 240 },
  { name: 'College', docks: 24, rides: 17300, hoursEmpty: 180 },
  { name: 'Old Market', docks: 20, rides: 11800, hoursEmpty: 70 },
  { name: 'Hilltop', docks: 18, rides: 4800, hoursEmpty: 330 },
]

export const comments = [
  { station: 'Harbour', stars: 2, text: 'Empty again by nine.' },
  { station: 'Harbour', stars: 1, text: 'Empty dock, missed my ferry.' },
  { station: 'Harbour', stars: 3, text: 'Lovely route, often empty.' },
  { station: 'Railway', stars: 5, text: 'Off the train, onto a bike.' },
  { station: 'Railway', stars: 3, text: 'Wet saddles after rain.' },
  { station: 'College', stars: 4, text: 'Cheap and close to class.' },
  { station: 'College', stars: 2, text: 'A roof against the rain, please.' },
  { station: 'Old Market', stars: 5, text: 'Always a bike waiting.' },
  { station: 'Hilltop', stars: 2, text: 'All ride down, so it is empty.' },
]
